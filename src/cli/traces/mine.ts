import { policyFromObject } from '../../policy/read.js';
import { Observations } from '../../runtime/mine/observations.js';
import { propose } from '../../runtime/mine/proposals.js';
import { renderProposals } from '../../runtime/mine/render.js';
import { Rulebook } from '../../runtime/rulebook.js';
import { print } from '../terminal.js';
import { forEachTrace } from './files.js';
import { openPolicy } from './policy.js';
import { masked } from './secrets.js';

export interface MineOptions {
  readonly config?: string;
  readonly minSupport: number;
  readonly minConfidence: number;
}

export async function mine(
  paths: string[],
  { config, minSupport, minConfidence }: MineOptions,
): Promise<void> {
  const { book = new Rulebook(policyFromObject({}), ''), descriptions } = openPolicy(config) ?? {};
  const observations = new Observations(book, descriptions);
  const { damaged } = await forEachTrace(paths, (trace) => observations.add(trace));
  const proposals = propose(observations, { support: minSupport, confidence: minConfidence });
  await print(renderProposals(masked(proposals), observations));
  if (damaged.count > 0) process.exitCode = 2;
}
