import type { Command } from 'commander';
import { loadPath, maskedModel, viewOf } from '../../pipeline/model.js';
import { SourceLines } from '../../report/excerpt.js';
import { buildModelReport } from '../../report/model/json.js';
import { renderModelText } from '../../report/model/text.js';
import { configOption, formatOption } from '../options.js';
import { pathsAsTyped } from '../paths.js';
import { asJson, paintFor, print, withProgress } from '../terminal.js';

const FORMATS = ['text', 'json', 'mermaid'] as const;

interface ModelOptions {
  readonly config?: string;
  readonly format: (typeof FORMATS)[number];
}

export function registerModel(program: Command): void {
  program
    .command('model')
    .description('show what was loaded and inferred, and why')
    .argument('[path]', 'a folder or a file', '.')
    .addOption(configOption())
    .addOption(formatOption(FORMATS))
    .action(async (path: string, options: ModelOptions) => {
      await print(await withProgress((onProgress) => describe(path, options, onProgress)));
    });
}

async function describe(
  path: string,
  { config, format }: ModelOptions,
  onProgress: (stage: string) => void,
): Promise<string> {
  const { model, project } = await loadPath(path, { config, onProgress });
  if (format === 'mermaid') {
    const { renderMermaid } = await import('../../report/diagram/mermaid.js');
    return renderMermaid(maskedModel(model, project.files));
  }

  onProgress('Exploring runs');
  const { files } = project;
  const view = viewOf(model, project);
  if (format === 'json') return asJson(buildModelReport(view));
  return renderModelText(view, {
    sources: new SourceLines(files),
    paint: paintFor(process.stdout),
    pathOf: pathsAsTyped(files.root, path),
  });
}
