import { Problem } from '../../../shared/errors.ts';
import type { ProviderStatus } from '../../../shared/models.ts';
import { agentOf } from '../../../shared/session-view.ts';
import { inertLine } from '../../../shared/terminal-text.ts';
import { fit, table } from '../../terminal/cells.ts';
import type { Chat } from '../chat.ts';
import { firstWord, type ReplCommand, wrongUse } from './command.ts';

async function useModel(chat: Chat, model: string | undefined): Promise<void> {
  const feed = chat.attachment?.feed;
  const earlier = chat.settings.model;
  chat.settings.model = model;
  try {
    if (feed) await feed.command({ type: 'configure', model });
    chat.console.print(`The model is ${inertLine(agentOf((await chat.feed()).view).config?.model ?? '')}.`);
  } catch (error) {
    chat.settings.model = earlier;
    throw error;
  }
}

async function listProviders(chat: Chat): Promise<void> {
  const { paint } = chat.console;
  const { providers, defaultModel } = await chat.api.models.setup();
  const current = chat.attachment && agentOf(chat.attachment.feed.view).config?.model;
  const rows = providers.map(({ id, ready, keySource, models }) => [
    ready ? paint('green', '✓') : ' ',
    id,
    paint('dim', keySource ? `key in ${keySource}` : ''),
    inertLine(models.map((model) => model.slice(id.length + 1)).join(', ')),
  ]);
  chat.console.print(
    inertLine(`In use: ${current ?? 'none'}. Default: ${defaultModel ?? 'none'}.`),
    ...table(rows).map((row) => fit(row, (chat.console.columns ?? Infinity) - 1)),
  );
  chat.note('/model [PROVIDER/]ID switches; add --default to keep it for new sessions.');
  chat.note('/model local looks for Ollama, LM Studio and llama.cpp. /login enters a key.');
}

async function pickLocal(chat: Chat): Promise<string | undefined> {
  const servers = await chat.api.models.findLocal();
  if (servers.length === 0) throw new Problem('usage', 'No Ollama, LM Studio or llama.cpp server answers.');
  const models = servers.flatMap(({ models, url }) => models.map((name) => ({ name, url })));
  if (models.length === 0) throw new Problem('usage', `${servers[0]?.label} answers, but has no model.`);
  const labels = models.map(({ name, url }) => [inertLine(name), chat.console.paint('dim', inertLine(url))]);
  return (await pick(chat, models, labels))?.name;
}

async function pick<Item>({ console }: Chat, items: Item[], labels: string[][]): Promise<Item | undefined> {
  console.print(...table(labels.map((label, at) => [console.paint('cyan', `${at + 1}.`), ...label])));
  const reply = (await console.ask('Which? (a number) '))?.trim();
  if (!reply) return undefined;
  const item = items[Number(reply) - 1];
  // The reply is not repeated: it may be a key, typed too early.
  if (!item) throw new Problem('usage', `Give a number from 1 to ${items.length}.`);
  return item;
}

async function model(chat: Chat, line: string): Promise<void> {
  const [given, flag] = firstWord(line);
  if (!given) return listProviders(chat);
  if (given.startsWith('-') || (flag && flag !== '--default'))
    throw wrongUse('/model [PROVIDER/]ID|local [--default]');
  const name = given === 'local' ? await pickLocal(chat) : given;
  if (!name) return;
  await useModel(chat, name);
  if (flag) chat.note(`New sessions get ${inertLine(await chat.api.models.setDefault({ model: name }))}.`);
}

async function providerFor(chat: Chat, given: string): Promise<ProviderStatus | undefined> {
  const providers = (await chat.api.models.setup()).providers.filter(({ keyVariable }) => keyVariable);
  if (!given)
    return pick(
      chat,
      providers,
      providers.map(({ id, label }) => [id, chat.console.paint('dim', label)]),
    );
  const provider = providers.find(({ id }) => id === given.toLowerCase());
  if (!provider) throw new Problem('usage', `Name one of: ${providers.map(({ id }) => id).join(', ')}.`);
  return provider;
}

async function login(chat: Chat, line: string): Promise<void> {
  const [given, extra] = firstWord(line);
  if (extra)
    throw new Problem('usage', 'Give only the provider. The key is asked for next, and is not shown.');
  const provider = await providerFor(chat, given);
  const key =
    provider && (await chat.console.ask(`${provider.label} key (hidden): `, { secret: true }))?.trim();
  if (!provider || !key) return chat.note('No key was saved.');

  const place = await chat.api.models.login({ provider: provider.id, key });
  const where =
    place.kind === 'keychain' ? 'the system keychain' : `${inertLine(place.path)}, which only you can read`;
  chat.console.print(`The key is kept in ${where}.`);
  if (provider.keySource === 'environment')
    chat.note(`While ${provider.keyVariable} is set, it is used instead.`);
  if (!chat.attachment) await useModel(chat, chat.settings.model ?? provider.id);
}

async function logout(chat: Chat, given: string): Promise<void> {
  const provider = await providerFor(chat, given);
  if (!provider) return;
  await chat.api.models.logout({ provider: provider.id });
  chat.console.print(`No ${provider.label} key is saved now.`);
  if (provider.keySource === 'environment') chat.note(`${provider.keyVariable} is still set.`);
}

export const MODEL_COMMANDS: ReplCommand[] = [
  { name: '/model', takes: '[ID|local]', does: 'list providers, switch, or find local servers', run: model },
  { name: '/login', takes: '[PROVIDER]', does: 'save a key', run: login },
  { name: '/logout', takes: '[PROVIDER]', does: 'remove a saved key', run: logout },
];
