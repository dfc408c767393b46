import { posix } from 'node:path';
import type { Model } from '../../../model/model.js';
import type { Data } from '../../../source/data.js';
import { findDocuments } from '../../../source/read-data.js';
import type { FormatLoader } from '../../loader.js';
import { addGap } from '../../shared/low-code/actions.js';
import { readAgentApp } from './agent-app.js';
import { readWorkflow } from './workflow.js';

const APP = /(?:^|")app"?:/m;
const MODE = /\bmode"?: *["']?(?:workflow|advanced-chat|agent-chat|agent|chat|completion)\b/;
const BODY = /(?:^|")(?:workflow"?:|model_config"?:|kind"?: *["']?app\b)/m;

export const loader: FormatLoader = {
  name: 'dify',
  load(files, model) {
    const sniff = (text: string): boolean => APP.test(text) && MODE.test(text) && BODY.test(text);
    for (const app of findDocuments(files, sniff, (problem) => model.gaps.push(problem)))
      readApp(app, model);
  },
};

function readApp(app: Data, model: Model): void {
  const mode = app.get('app', 'mode');
  if (mode?.string === undefined) return;
  const written = app.get('app', 'name');
  const name = {
    value: written?.string || posix.parse(app.span.file).name,
    span: (written ?? mode).span,
  };
  const [workflow, config] = [app.get('workflow'), app.get('model_config')];
  if (workflow?.get('graph')) readWorkflow(name, workflow, mode.string === 'advanced-chat', model);
  else if (config?.kind === 'map') readAgentApp(name, config, model);
  else if (app.get('kind')?.string === 'app') {
    addGap(
      model,
      mode.span,
      `this Dify app of mode ${mode.string} has no graph or prompt that can be read`,
    );
  }
}
