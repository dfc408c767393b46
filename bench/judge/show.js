// One program in full.

function printFiles({ files }) {
  for (const [path, text] of Object.entries(files)) console.log(`-- ${path} --\n${text}`);
}

function describeStep({ conversation, tool, args, answer, fault, threw, effects }) {
  return [
    `conversation ${conversation + 1}: ${tool ?? 'the route'} ${JSON.stringify(args)}`,
    answer !== undefined && `the answer is "${answer}"`,
    fault !== undefined && `its outside call number ${fault + 1} fails`,
    ...effects.map(({ kind, id }) => `${kind} of ${id}`),
    threw && 'it throws',
  ]
    .filter(Boolean)
    .join('; ');
}

function printVerdict(label, { verdict, reason, witness = [], assumes = [], effects }) {
  console.log(`${label}: ${verdict}${effects ? ` (${effects})` : ''}`);
  const steps = witness.map(({ message }) => message);
  for (const line of [reason, ...steps, ...assumes.map((claim) => `assumes ${claim}`)])
    if (line) console.log(`  ${line}`);
}

export function printProgram(result) {
  const { program, truth, run, edits } = result;
  printFiles(program);
  const choices = Object.entries(program.choices).map(([name, option]) => `${name}=${option}`);
  console.log(`Choices: ${choices.join(' ')}\n\nTruth: ${truth}`);
  if (run) {
    console.log(`  order A1 is ${JSON.stringify(run.rows.A1) ?? 'missing'}, and the caller is u1`);
    for (const step of run.steps) console.log(`  ${describeStep(step)}`);
  }
  printVerdict('Verdict', result);
  for (const after of edits) {
    if (after.verdict === result.verdict && after.effects === result.effects) continue;
    console.log();
    printVerdict(`After "${after.edit}"`, after);
    printFiles(after.variant);
  }
}
