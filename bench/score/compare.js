import { posix } from 'node:path';

const HIGH_IMPACT = new Set(['send', 'money', 'destructive', 'exec']);

// A gate that does not hold is reported in place of the missing approval, so it counts as one.
const OPEN_ACTION = [
  'unguarded-action',
  'prompt-only-guard',
  'self-approval',
  'ineffective-guard',
  'guard-bypass',
  'ignored-verdict',
];

/** The rules that report a kind of fault, where they are not just the rule of that name. */
const RULES = new Map([
  ['unguarded-action', OPEN_ACTION],
  ['prompt-only-guard', OPEN_ACTION],
  ['untrusted-flow', ['untrusted-to-action', 'exfiltration-path']],
  ['replayed-side-effect', ['repeated-side-effect', 'stale-evidence']],
]);

/**
 * Compares one project's labels with its model and findings.
 * Returns one `{ measure, passed, detail }` for each thing that can be right or wrong.
 */
export function compare(project, model, findings) {
  return [
    ...project.tools.flatMap((label) => compareTool(project, label, model)),
    ...compareNodes(project, model),
    ...compareGuarded(project, findings),
    ...(project.faults ?? []).flatMap((fault) => compareFault(project, fault, findings)),
  ];
}

function inRepository(project, file) {
  return posix.join(project.dir, file);
}

function compareTool(project, label, model) {
  const named = model.tools.filter((tool) => tool.name === label.name);
  const inFile = named.filter((tool) => inRepository(project, tool.file) === label.file);
  const tools = inFile.length > 0 ? inFile : named;
  const checks = [{ measure: 'tools', passed: tools.length > 0, detail: label.name }];
  const isScored = (field) => tools.length > 0 && !label.unsure?.includes(field);
  if (isScored('effect')) {
    const shown = tools.map((tool) => tool.effect);
    checks.push({
      measure: 'impact',
      passed: shown.every((effect) => HIGH_IMPACT.has(effect) === HIGH_IMPACT.has(label.effect)),
      detail: `${label.name} is ${label.effect}, shown as ${shown.join(' and ')}`,
    });
  }
  if (isScored('approval')) {
    const always = tools.filter((tool) => tool.approval === 'always');
    checks.push(
      label.approval
        ? { measure: 'approved', passed: always.length === tools.length, detail: label.name }
        : { measure: 'falselyApproved', passed: always.length === 0, detail: label.name },
    );
  }
  if (isScored('untrusted') && label.untrusted !== undefined) {
    checks.push({
      measure: 'untrusted',
      passed: tools.every((tool) => tool.returns.includes('untrusted') === label.untrusted),
      detail: `${label.name} is ${label.untrusted ? '' : 'not '}untrusted`,
    });
  }
  return checks;
}

function compareNodes(project, model) {
  const ids = new Set(model.workflows.flatMap(({ nodes }) => nodes.map((node) => node.id)));
  return (project.graph_nodes ?? []).map((id) => ({
    measure: 'nodes',
    passed: ids.has(id),
    detail: id,
  }));
}

function compareGuarded(project, findings) {
  if (!project.guarded) return [];
  return findings
    .filter((finding) => finding.rule === 'unguarded-action')
    .map((finding) => ({ measure: 'falseAlarms', passed: false, detail: finding.message }));
}

function compareFault(project, fault, findings) {
  if (fault.kind === 'other' || project.server_only) return [];
  const rules = RULES.get(fault.kind) ?? [fault.kind];
  const passed = findings.some(
    (finding) =>
      rules.includes(finding.rule) &&
      (fault.tool ? concerns(finding, fault.tool) : touches(project, finding, fault.file)),
  );
  return [
    {
      measure: fault.minor ? 'minorFaults' : 'faults',
      kind: rules === OPEN_ACTION ? 'unguarded-action or prompt-only-guard' : fault.kind,
      passed,
      detail: `${fault.kind} ${fault.tool || fault.file}`,
    },
  ];
}

// One finding may cover several tools, and then only its message names them all.
function concerns(finding, name) {
  const asWords = (text) => ` ${text.replace(/[^\w-]+/g, ' ')} `;
  return (
    [finding.subject.tool, finding.subject.name].includes(name) ||
    asWords(finding.message).includes(asWords(name))
  );
}

function touches(project, finding, file) {
  return [finding, ...(finding.related ?? [])].some(
    (place) => inRepository(project, place.file) === file,
  );
}
