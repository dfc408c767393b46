import type { CatalogueEntry } from '../../../model/tool.js';

export interface Builtin {
  readonly name: string;
  readonly entry: CatalogueEntry;
  /** `shell` and `edit` tools ask first, as `asks` ones do; modes and rules treat each kind apart. */
  readonly kind: 'free' | 'asks' | 'edit' | 'shell';
  /** The tool whose path rules govern it. */
  readonly pathRule?: 'Read' | 'Edit';
  /** Only some versions or platforms have it, so an agent holds it only where it is named. */
  readonly optional?: boolean;
}

function reader(name: string, reason: string): Builtin {
  return { name, kind: 'free', entry: { effect: 'read', reason, returns: [], idempotent: true } };
}

function fileReader(name: string, reason: string): Builtin {
  return { ...reader(name, reason), pathRule: 'Read' };
}

function editor(name: string, reason: string): Builtin {
  return { name, kind: 'edit', pathRule: 'Edit', entry: { effect: 'write', reason, returns: [] } };
}

function shell(name: string): Builtin {
  const reason = 'it runs any shell command';
  return { name, kind: 'shell', entry: { effect: 'exec', reason, returns: [] } };
}

function web(name: string, reason: string, destination: 'fixed' | 'chosen'): Builtin {
  const { entry } = reader(name, reason);
  return { name, kind: 'asks', entry: { ...entry, destination, returns: ['untrusted'] } };
}

const SESSION_TOOLS = [
  'AskUserQuestion',
  'BashOutput',
  'EnterPlanMode',
  'ExitPlanMode',
  'KillShell',
  'SendMessage',
  'SlashCommand',
  'TaskCreate',
  'TaskGet',
  'TaskList',
  'TaskOutput',
  'TaskStop',
  'TaskUpdate',
  'TodoRead',
  'ToolSearch',
];

const BUILTINS: readonly Builtin[] = [
  shell('Bash'),
  fileReader('Read', 'it reads a file'),
  fileReader('Glob', 'it lists files'),
  fileReader('Grep', 'it searches files'),
  editor('Edit', 'it changes a file'),
  editor('Write', 'it writes a file'),
  editor('NotebookEdit', 'it changes a notebook'),
  web('WebFetch', 'it fetches a web page', 'chosen'),
  web('WebSearch', 'it searches the web', 'fixed'),
  reader('Agent', 'it starts a sub-agent, whose own calls are judged'),
  reader('Skill', 'it loads the instructions of a skill'),
  reader('TodoWrite', "it keeps the session's task list"),
  ...[
    shell('PowerShell'),
    editor('MultiEdit', 'it changes a file'),
    fileReader('LS', 'it lists a folder'),
    fileReader('NotebookRead', 'it reads a notebook'),
    reader('LSP', 'it asks a language server'),
    reader('ListMcpResourcesTool', 'it lists the resources of MCP servers'),
    reader('ReadMcpResourceTool', 'it reads a resource of an MCP server'),
    ...SESSION_TOOLS.map((name) => reader(name, 'it acts only on the session itself')),
  ].map((builtin) => ({ ...builtin, optional: true })),
];

export const USUAL_TOOLS = BUILTINS.filter(({ optional }) => !optional).map(({ name }) => name);

const BY_NAME = new Map(BUILTINS.map((builtin) => [builtin.name, builtin]));

const FORMER_NAMES = new Map([
  ['Task', 'Agent'],
  ['KillBash', 'KillShell'],
]);

export function builtinNamed(name: string): Builtin | undefined {
  return BY_NAME.get(canonicalName(name));
}

export function canonicalName(name: string): string {
  return FORMER_NAMES.get(name) ?? name;
}

export function isShell(name: string): boolean {
  return builtinNamed(name)?.kind === 'shell';
}
