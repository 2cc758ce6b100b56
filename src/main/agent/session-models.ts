import type { Model } from '../models/model.ts';

/** The models that one session has opened, with what their servers have let slip about them. */
export class SessionModels {
  readonly #open: (name: string | null) => Promise<Model>;
  readonly #opened = new Map<string, Model>();
  readonly #windows = new Map<string, number>();

  constructor(open: (name: string | null) => Promise<Model>) {
    this.#open = open;
  }

  /** Null opens the default. */
  async open(name: string | null): Promise<Model> {
    const model = this.#opened.get(name ?? '') ?? (await this.#open(name));
    this.#opened.set(model.id, model);
    return model;
  }

  /** Keys may have changed. */
  forget(): void {
    this.#opened.clear();
  }

  async windowOf(model: Model): Promise<number | null> {
    return this.#windows.get(model.id) ?? model.contextWindow();
  }

  learnWindow(model: Model, tokens: number): void {
    this.#windows.set(model.id, tokens);
  }
}
