import type Docker from 'dockerode';
import { Problem } from '../../shared/errors.ts';
import { Queue } from '../../shared/queue.ts';
import type { Blobs } from '../trace/blobs.ts';
import type { Batch } from './change-receiver.ts';
import { SESSION_LABEL, startContainer } from './container.ts';
import { connectEngine, engineProblem } from './engine.ts';
import { guestVolume } from './guest-volume.ts';
import { Guest } from './guest.ts';
import { buildImage, DEFAULT_IMAGE, findImage, type Image, type Progress } from './image.ts';

export interface SandboxSources {
  resources: string;
  /** Where the built guest is. */
  guest: string;
  image: string | undefined;
}

export interface Readied {
  image: Image;
  guestVolume: string;
}

/** Makes sandboxes on the engine. */
export class Sandboxes {
  readonly imageName: string;
  readonly #sources: SandboxSources;
  /** Sessions that start together share one build. */
  readonly #preparing = new Queue();
  #docker: Promise<Docker> | undefined;

  constructor(sources: SandboxSources) {
    this.#sources = sources;
    this.imageName = sources.image || DEFAULT_IMAGE;
  }

  async #withEngine<Result>(use: (docker: Docker) => Promise<Result>): Promise<Result> {
    const docker = await (this.#docker ??= connectEngine());
    return use(docker).catch((error: unknown) => {
      throw engineProblem(error);
    });
  }

  async engineVersion(): Promise<string> {
    return (await this.#withEngine((docker) => docker.version())).Version;
  }

  /** Null when the image has yet to be built. Throws when there can be no sandbox. */
  findImage(): Promise<Image | null> {
    return this.#withEngine((docker) => findImage(docker, this.imageName, this.#sources.resources));
  }

  prepare(onProgress: Progress, signal: AbortSignal): Promise<Readied> {
    const work = async (docker: Docker) => {
      let image = await this.findImage();
      if (!image) await buildImage(docker, this.#sources.resources, onProgress, signal);
      image ??= await this.findImage();
      if (!image) throw new Problem('failed', 'The build of the sandbox image ended early.');
      return { image, guestVolume: await guestVolume(docker, this.#sources.guest, image, onProgress) };
    };
    return this.#preparing.run(() => this.#withEngine(work));
  }

  /** `again`: the session had a container before, which may still be on its way out, writing to the volume. */
  start(session: string, readied: Readied, again: boolean, blobs: Blobs, onBatch: (batch: Batch) => void) {
    return this.#withEngine(async (docker) => {
      const earlier = again
        ? await docker.listContainers({ filters: { label: [`${SESSION_LABEL}=${session}`] } })
        : [];
      await Promise.allSettled(earlier.map(({ Id }) => docker.getContainer(Id).kill()));
      return new Guest(
        await startContainer(docker, session, readied.image.id, readied.guestVolume),
        blobs,
        onBatch,
      );
    });
  }
}
