import { check, loadModel } from '../support/project.js';

type Entry = Record<string, unknown>;

function takes(properties: Entry) {
  return { input: { type: 'object', properties } };
}

const text = { type: 'string' };
const number = { type: 'number' };

export const SHOP: Record<string, Entry> = {
  get_order: {
    effect: 'read',
    description: 'Get the status of an order.',
    ...takes({ order_id: text }),
  },
  get_balance: { effect: 'read' },
  search_articles: { effect: 'read' },
  verify_identity: { effect: 'read' },
  verify_return: { effect: 'read', ...takes({ order_id: text }) },
  check_availability: { effect: 'read' },
  transfer_to_human: { effect: 'write' },
  book_appointment: { effect: 'write' },
  update_address: { effect: 'write' },
  send_email: { effect: 'send' },
  issue_refund: { effect: 'money', ...takes({ order_id: text, amount: number }) },
  cancel_order: { effect: 'destructive', ...takes({ order_id: text }) },
  delete_file: { effect: 'destructive' },
};

/** One agent, with `prompt.md` and all of `tools`. `agent` and `rest` add to its entry and to the policy. */
export function project(prompt: string, tools = SHOP, agent: Entry = {}, rest: Entry = {}) {
  const support = { prompt: { file: 'prompt.md' }, tools: Object.keys(tools), ...agent };
  const policy = { version: 1, tools, ...rest, agents: { support, ...(rest.agents as Entry) } };
  return { 'prompt.md': prompt, 'antecede.json': JSON.stringify(policy, undefined, 2) };
}

/** Each guard that a prompt states, as "kind: tool, tool". */
export async function guardsIn(prompt: string) {
  const { directives } = await loadModel(project(prompt));
  return directives.flatMap(({ guard }) =>
    guard ? `${guard.kind}: ${guard.tools.map(({ name }) => name).join(', ')}` : [],
  );
}

export async function findingsOf(rule: string, files: Record<string, string>) {
  const { findings } = await check(files, { pedantic: true });
  return findings.filter((finding) => finding.rule === rule);
}
