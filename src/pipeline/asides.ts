import { withImported } from '../code/imported.js';
import { languageOf } from '../model/language.js';
import type { Diagnostic } from '../model/finding.js';
import type { Model } from '../model/model.js';
import type { Files } from '../source/files.js';
import { isPackageRoot } from '../source/packages.js';
import { memoize, once } from '../util/memoize.js';

/** What a package holds beside the agents that it deploys, by the path from the package's root. */
const ASIDES: readonly (readonly [path: RegExp, what: string])[] = [
  [/^(?:docs?\/)?(?:examples?|samples?|demos?|cookbooks?|tutorials?)\//i, 'an example'],
  [/^(?:archived?|deprecated)\//i, 'an archive'],
  [/^(?:scripts\/)?(?:[^/]*[_-])?(?:evals|evaluations)(?:\/|\.\w+$)/i, 'a test'],
  [/^(?:tests?|__tests__|e2e|fixtures|testdata)\/|^test\.(?:py|[jt]s)$/i, 'a test'],
];
const LOCAL_SETTINGS = /(?:^|\/)\.claude\/settings\.local\.json$/;

/** Whether a file has such a path from the root of a package. Deeper in one, a folder's name is that of a route or a feature. */
function isAt(path: RegExp, file: string, files: Files): boolean {
  const names = file.split('/');
  return names.some(
    (_, depth) =>
      path.test(names.slice(depth).join('/')) &&
      isPackageRoot(files, names.slice(0, depth).join('/')),
  );
}

function asideOf(file: string, files: Files): string | undefined {
  if (LOCAL_SETTINGS.test(file)) return "one developer's own settings";
  return ASIDES.find(([path]) => isAt(path, file, files))?.[1];
}

/**
 * Makes notes of the findings in such files, where the project has an agent or workflow of its own elsewhere
 * and does not use the file. A repository of nothing but examples is judged by them.
 */
export function setAside(
  { agents, workflows }: Model,
  files: Files,
): (found: Diagnostic) => Diagnostic {
  const kindOf = memoize((file: string) => asideOf(file, files));
  const isOwn = (file: string): boolean => !kindOf(file) && !/(?:^|\/)\.claude\//.test(file);
  const hasOwn = [...agents, ...workflows].some(({ span }) => isOwn(span.file));
  const used = once(() => {
    const parts = agents
      .filter(({ span }) => isOwn(span.file))
      .flatMap(({ prompts, tools }) => [
        ...prompts.flatMap(({ text }) => text.pieces),
        ...tools.map(({ tool }) => tool),
      ]);
    // Code may come from an example that calls the product, so there only an import counts.
    const data = parts.map(({ span }) => span.file).filter((file) => !languageOf(file));
    const product = files.paths.filter((file) => isOwn(file) && !isAt(/^scripts\//, file, files));
    return withImported(files, [...product, ...data]);
  });
  return (found) => {
    const { severity, span, message } = found;
    const what = hasOwn && severity !== 'note' ? kindOf(span.file) : undefined;
    if (what === undefined || used().has(span.file)) return found;
    return { ...found, severity: 'note', message: `${message} (in ${what})` };
  };
}
