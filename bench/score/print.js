const SHARES = [
  ['tools', 'tools found under the name that the model sees'],
  ['impact', 'high-impact or not, right (of tools found)'],
  ['untrusted', 'untrusted or not, right (of tools found)'],
  ['approved', 'approved tools shown as always approved'],
  ['nodes', 'graph nodes found'],
  ['faults', 'faults reported'],
  ['minorFaults', 'minor faults reported'],
];

const COUNTS = [
  ['falselyApproved', 'tools shown as always approved that are not'],
  ['falseAlarms', 'unguarded-action findings on guarded projects'],
];

/** `results` holds `{ project, checks, findings, problem }` for each project of one language. */
export function printLanguage(language, results, verbose) {
  const checks = results.flatMap((result) => result.checks);
  const findings = results.flatMap((result) => result.findings);
  const of = (measure) => checks.filter((check) => check.measure === measure);
  const lines = [
    `${language}: ${results.length} ${results.length === 1 ? 'project' : 'projects'}`,
    ...COUNTS.map(([measure, title]) => row(title, of(measure).filter(failed).length)),
    ...SHARES.flatMap(([measure, title]) => [
      row(title, share(of(measure))),
      ...byKind(of(measure)),
    ]),
    row('findings by rule', 'errors, warnings'),
    ...byRule(findings),
    ...results.flatMap((result) => notesOn(result, verbose)),
  ];
  console.log(`${lines.join('\n')}\n`);
}

function failed(check) {
  return !check.passed;
}

function row(title, figure) {
  return `  ${title.padEnd(50)}${figure}`;
}

function share(checks) {
  if (checks.length === 0) return '0 of 0';
  const passed = checks.length - checks.filter(failed).length;
  // Rounded down, so that a target is never met by rounding.
  return `${passed} of ${checks.length} (${Math.floor((1000 * passed) / checks.length) / 10}%)`;
}

function distinct(values) {
  return [...new Set(values)].sort();
}

function byKind(checks) {
  return distinct(checks.flatMap((check) => check.kind ?? [])).map((kind) =>
    row(`  ${kind}`, share(checks.filter((check) => check.kind === kind))),
  );
}

function isAlarm(finding) {
  return finding.severity !== 'note';
}

function byRule(findings) {
  const count = (rule, severity) =>
    findings.filter((finding) => finding.rule === rule && finding.severity === severity).length;
  return distinct(findings.filter(isAlarm).map((finding) => finding.rule)).map((rule) =>
    row(`  ${rule}`, `${count(rule, 'error')}, ${count(rule, 'warning')}`),
  );
}

function notesOn({ project, checks, findings, problem }, verbose) {
  const notes = problem ? [`not analysed: ${problem}`] : [];
  if (verbose) {
    notes.push(
      ...checks.filter(failed).map((check) => `miss (${check.measure}): ${check.detail}`),
      ...findings
        .filter(isAlarm)
        .map(
          ({ severity, rule, file, line, message }) =>
            `${severity}[${rule}] ${file}:${line} ${message}`,
        ),
    );
  }
  return notes.length === 0 ? [] : [`  ${project.repo}`, ...notes.map((note) => `    ${note}`)];
}
