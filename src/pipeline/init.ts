import { posix } from 'node:path';
import { analyzeModel } from '../analysis/index.js';
import { InputError } from '../model/input-error.js';
import { createModel, type Model } from '../model/model.js';
import type { Policy } from '../policy/policy.js';
import { policyFromObject, policyFromText } from '../policy/read.js';
import { offersOf, type Offer } from '../report/starter-policy/offers.js';
import { renderStarterPolicy, type JoinedAgent } from '../report/starter-policy/render.js';
import type { Data } from '../source/data.js';
import type { Files } from '../source/files.js';
import { dataSyntaxOf, findDocuments } from '../source/read-data.js';
import { MultiMap } from '../util/multi-map.js';
import { loadProject, maskedModel, requireContent } from './model.js';
import type { Project } from './project.js';

const PROSE_FILE = /\.(?:md|txt|prompt)$/i;
const PROJECT_PAPER =
  /^(?:readme|licen[sc]e|changelog|contributing|security|notice|code_of_conduct|requirements|sources|todo)\b/i;
const PROMPT_NAME = /(?:^|[^a-z])(?:prompts?|policy|system|instructions?|persona)(?![a-z])/i;

/** The text of a first policy for a project that has none, given what was loaded without one. */
export async function starterPolicyFor(model: Model, project: Project): Promise<string> {
  const { files } = project;
  const agents = joinAgents(model, files);
  if (agents.length === 0) {
    requireContent(model, project);
    return withProvedOffers(maskedModel(model, files), files);
  }
  // The prompts are read only once an agent has them.
  const policy = policyFromText(renderStarterPolicy(createModel(), files, agents));
  const joined = await loadProject({ files, policy });
  return renderStarterPolicy(maskedModel(joined, files), files, agents);
}

/** A precondition is written only if `check` proves it, so each draft is checked as the user's policy will be. */
async function withProvedOffers(model: Model, files: Project['files']): Promise<string> {
  const asked = model.directives.flatMap(({ demands }) =>
    demands.flatMap(({ requirement }) => requirement?.fact.name ?? []),
  );
  let offers = offersOf(model, asked).filter(isReadable);
  for (;;) {
    const text = renderStarterPolicy(model, files, [], offers);
    if (offers.length === 0) return text;
    const policy = policyFromText(text);
    const proved = provedAmong(offers, policy, await loadProject({ files, policy }));
    if (proved.length === offers.length) return text;
    offers = proved;
  }
}

/** Code has names and values that the policy's language cannot spell. */
function isReadable({ fact, definition }: Offer): boolean {
  try {
    policyFromObject({ facts: { [fact]: definition } });
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function provedAmong(offers: readonly Offer[], { tools }: Policy, model: Model): Offer[] {
  const judged = MultiMap.groupBy(analyzeModel(model).obligations, (obligation) =>
    obligation.kind === 'requires' ? obligation.requirement : undefined,
  );
  const entries = new Map(tools.map(({ key, contract }) => [key, contract.requires]));
  return offers.filter(({ key, name }) => {
    const requirement = entries.get(key)?.find(({ fact }) => fact.name === name);
    const obligations = requirement ? judged.of(requirement) : [];
    return obligations.length > 0 && obligations.every(({ verdict }) => verdict === 'proved');
  });
}

/** Where there are tool lists and nothing that uses them: an agent for each folder whose prompt is beyond doubt. */
function joinAgents({ agents, workflows, tools }: Model, files: Files): JoinedAgent[] {
  if (agents.length + workflows.length > 0) return [];
  const sources = tools.length > 0 ? tools : openApiDocuments(files);
  const lists = [...new Set(sources.map(({ span }) => span.file))].filter(dataSyntaxOf);
  const folders = MultiMap.groupBy(lists, (path) => posix.dirname(path));
  const prose = files.paths.filter(
    (path) => PROSE_FILE.test(path) && !PROJECT_PAPER.test(posix.basename(path)),
  );
  const proseIn = MultiMap.groupBy(prose, (path) => posix.dirname(path));
  return [...folders].flatMap(([folder, toolFiles]) => {
    const prompt =
      promptAmong(proseIn.get(folder) ?? []) ??
      (folders.size === 1 ? promptAmong(prose) : undefined);
    if (prompt === undefined || files.read(prompt).text === undefined) return [];
    const name = folders.size === 1 || folder === '.' ? 'agent' : folder.replaceAll('/', '-');
    return { name, prompt, toolFiles };
  });
}

/** No loader takes these for tools until a policy points at them. */
function openApiDocuments(files: Files): Data[] {
  return findDocuments(files, (text) => text.includes('openapi')).filter(
    (document) => document.get('openapi') && document.get('paths'),
  );
}

function promptAmong(paths: readonly string[]): string | undefined {
  const candidates = paths.length > 1 ? paths.filter((path) => PROMPT_NAME.test(path)) : paths;
  return candidates.length === 1 ? candidates[0] : undefined;
}
