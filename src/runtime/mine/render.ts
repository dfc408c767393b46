import { MultiMap } from '../../util/multi-map.js';
import { USUAL_FAILURE, type Observations } from './observations.js';
import type { Limit, Prerequisite, Proposals } from './proposals.js';
import type { Support } from './tally.js';

const YAML_WORD = /^(true|false|null|yes|no|on|off)$/i;

/** Names come from the logs, so any that is not plain is quoted, in ASCII and on one line. */
function scalar(text: string): string {
  if (/^[A-Za-z_][\w.()$-]*$/.test(text) && !YAML_WORD.test(text)) return text;
  return JSON.stringify(text).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function evidence({ held, tested, counterexamples = [] }: Support): string {
  const more = tested - held > counterexamples.length ? ', ...' : '';
  const against =
    held < tested
      ? `counterexamples: ${counterexamples.map(scalar).join(', ')}${more}`
      : 'no counterexamples';
  return `support: ${String(held)} of ${String(tested)} runs; ${against}`;
}

function written(fact: string, key?: string): string {
  return scalar(key === undefined ? fact : `${fact}(${key})`);
}

function commentOn({ from, parameter, key, tally }: Prerequisite): string {
  const tools = from.map(scalar).join(' or ');
  const source =
    key?.startsWith('$') === false
      ? `had been passed to ${tools}`
      : `came from the result of ${tools}`;
  return `# ${parameter === undefined ? `${tools} came first` : `${parameter} ${source}`} (${evidence(tally)})`;
}

function toolLines(prerequisites: readonly Prerequisite[]): string[] {
  const needs = MultiMap.groupBy(prerequisites, ({ tool }) => tool);
  const gives = new MultiMap<string, string>();
  for (const { from, fact, key, isRemark } of prerequisites) {
    if (!isRemark) for (const tool of from) gives.add(tool, written(fact, key));
  }
  return [...new Set([...[...gives.keys()].sort(), ...needs.keys()])].flatMap((tool) => {
    const required = needs.of(tool).filter(({ isRemark }) => !isRemark);
    const given = [...new Set(gives.of(tool))];
    return [
      `  ${scalar(tool)}:${required.length + given.length === 0 ? ' {}' : ''}`,
      ...needs.of(tool).flatMap((each) => (each.isRemark ? `    ${commentOn(each)}` : [])),
      ...(given.length > 0 ? ['    establishes:', ...given.map((fact) => `      - ${fact}`)] : []),
      ...(required.length > 0 ? ['    requires:'] : []),
      ...required.flatMap((each) => [
        `      ${commentOn(each)}`,
        `      - ${written(each.fact, each.parameter)}`,
      ]),
    ];
  });
}

function limitLines({ tools, per, tally }: Limit): string[] {
  const [first, second] = tools;
  const [name, form] =
    second === undefined
      ? [`${first}-once`, `call: ${scalar(first)}, atMost: 1`]
      : [`${first}-or-${second}`, `exclusive: [${tools.map(scalar).join(', ')}]`];
  return [
    `  # ${evidence(tally)}`,
    `  - { name: ${scalar(name)}, ${form}${per ? `, per: ${scalar(per)}` : ''} }`,
  ];
}

/** A valid policy, with the case for each line above it. */
export function renderProposals(
  { prerequisites, limits }: Proposals,
  observations: Observations,
): string {
  const { runs, sawUsualFailure, book } = observations;
  const failsWhen = sawUsualFailure ? USUAL_FAILURE : book.policy.failsWhen;
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ['', title, ...lines] : [];
  const lines = [
    `# Proposed from ${String(runs)} recorded ${runs === 1 ? 'run' : 'runs'}. These are habits, and not all are rules: keep what must hold.`,
    'version: 1',
    ...(failsWhen === undefined ? [] : [`failsWhen: ${scalar(failsWhen)}`]),
    ...section('tools:', toolLines(prerequisites)),
    ...section('invariants:', limits.flatMap(limitLines)),
    ...(prerequisites.length + limits.length === 0
      ? ['# Nothing held often enough. Give more runs, or lower --min-support.']
      : []),
  ];
  return `${lines.join('\n')}\n`;
}
