import { checkModel } from './pipeline/check.js';
import { loadPath, viewOf } from './pipeline/model.js';
import { buildModelReport, type ModelReport } from './report/model/json.js';
import type { Report } from './report/report.js';

export { InputError } from './model/input-error.js';
export type { Confidence } from './model/effect.js';
export type { Severity, Subject } from './model/finding.js';
export type { ModelReport } from './report/model/json.js';
export type * from './report/report.js';
export type { Region } from './source/files.js';

export interface AnalyzeOptions {
  /** A folder or a file. The default is the working directory. */
  readonly path?: string;
  /** A configuration file, in place of the folder's own. */
  readonly config?: string;
  /** Runs the pedantic rules too. */
  readonly pedantic?: boolean;
}

/**
 * Resolves to the report that `antecede check --format json` prints. Rejects with an `InputError`
 * when the configuration is invalid, or when there is no agent, tool or workflow to check.
 */
export async function analyze(
  target: string | AnalyzeOptions = {},
  options: Omit<AnalyzeOptions, 'path'> = {},
): Promise<Report> {
  const { path = '.', config, pedantic } = optionsOf(target, options);
  const { model, project } = await loadPath(path, { config });
  return checkModel(model, project, { pedantic });
}

/** Resolves to what `antecede model --format json` prints, and rejects as `analyze` does. */
export async function describeModel(
  target: string | AnalyzeOptions = {},
  options: Omit<AnalyzeOptions, 'path'> = {},
): Promise<ModelReport> {
  const { path = '.', config } = optionsOf(target, options);
  const { model, project } = await loadPath(path, { config });
  return buildModelReport(viewOf(model, project));
}

function optionsOf(target: string | AnalyzeOptions, options: AnalyzeOptions): AnalyzeOptions {
  return { ...options, ...(typeof target === 'string' ? { path: target } : target) };
}
