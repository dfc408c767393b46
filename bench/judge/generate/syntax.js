// How each language spells the same thing. A statement is text, and a body is a nested list of them.

export const snakeCase = (name) => name.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();

export const joined = (body) => [body].flat(Infinity).filter(Boolean).join('\n');

const indented = (body, by) => joined(body).replace(/^(?=.)/gm, by);

const bracketed = (code, looser) => (looser.test(code) ? `(${code})` : code);

const braces = (head, body) => `${head} {\n${indented(body, '  ')}\n}`;

const suite = (head, body) => `${head}:\n${indented(joined(body) || 'pass', '    ')}`;

const PARAMETER_TYPES = [
  [/^amount$/, 'number'],
  [/Id$|^(postcode|key|value|text)$/, 'string'],
];

const typed = (name) =>
  `${name}: ${PARAMETER_TYPES.find(([names]) => names.test(name))?.[1] ?? 'any'}`;

export const TYPESCRIPT = {
  ts: true,
  py: false,
  true: 'true',
  false: 'false',
  null: 'null',
  now: 'new Date()',
  block: braces,
  parameters: (names) => names.map(typed).join(', '),
  name: (name) => name,
  text: (text) => `'${text}'`,
  template: (before, code, after = '') => `\`${before}\${${code}}${after}\``,
  object(fields) {
    const entries = Object.entries(fields).map(([key, code]) =>
      key === code ? key : `${key}: ${code}`,
    );
    return entries.length > 0 ? `{ ${entries.join(', ')} }` : '{}';
  },
  not: (code) => `!${bracketed(code, / [^\w\s{}'`]+ /)}`,
  and: (...codes) => codes.map((code) => bracketed(code, /\|\|| \? /)).join(' && '),
  or: (...codes) => codes.map((code) => bracketed(code, / \? /)).join(' || '),
  equal: (left, right) => `${left} === ${right}`,
  unequal: (left, right) => `${left} !== ${right}`,
  among: (code, list) => `[${list.join(', ')}].includes(${code})`,
  ternary: (test, yes, no) => `${test} ? ${yes} : ${no}`,
  new: (name) => `new ${name}()`,
  do: (code) => `${code};`,
  const: (name, code) => `const ${name} = ${code};`,
  let: (name, code) => `let ${name}: any = ${code};`,
  return: (code) => `return ${code};`,
  throw: (message) => `throw new Error('${message}');`,
  assert: (test) => `assert(${test}, 'Not allowed.');`,
  log: (message) => `console.warn('${message}');`,
  if: (test, yes, no) => braces(`if (${test})`, yes) + (no ? braces(' else', no) : ''),
  try: (body, handler) => braces('try', body) + braces(' catch', handler),
  finally: (body, last) => braces('try', body) + braces(' finally', last),
  switch: (subject, value, matched, otherwise) =>
    braces(`switch (${subject})`, [
      `case ${value}:`,
      indented(matched ?? 'break;', '  '),
      'default:',
      indented(otherwise ?? 'break;', '  '),
    ]),
  function: (name, parameters, body, isAsync) =>
    braces(
      `${isAsync ? 'async ' : ''}function ${name}(${TYPESCRIPT.parameters(parameters)})`,
      body,
    ),
  method: (name, parameters, body, isAsync) =>
    braces(`${isAsync ? 'async ' : ''}${name}(${TYPESCRIPT.parameters(parameters)})`, body),
};

export const PYTHON = {
  ts: false,
  py: true,
  true: 'True',
  false: 'False',
  null: 'None',
  now: 'datetime.now()',
  block: suite,
  name: (name) => (/^[A-Z]/.test(name) ? name : snakeCase(name)),
  text: (text) => `"${text}"`,
  template: (before, code, after = '') => `f"${before}{${code}}${after}"`,
  object: (fields) =>
    `{${Object.entries(fields)
      .map(([key, code]) => `"${key}": ${code}`)
      .join(', ')}}`,
  keywords: (fields) =>
    Object.entries(fields)
      .map(([key, code]) => `${key}=${code}`)
      .join(', '),
  not: (code) => `not ${bracketed(code, / (and|or|if|is|in|[=!<>]=?) |^not /)}`,
  and: (...codes) => codes.map((code) => bracketed(code, / (or|if) /)).join(' and '),
  or: (...codes) => codes.map((code) => bracketed(code, / if /)).join(' or '),
  equal: (left, right) => `${left} ${/^(None|True|False)$/.test(right) ? 'is' : '=='} ${right}`,
  unequal: (left, right) =>
    `${left} ${/^(None|True|False)$/.test(right) ? 'is not' : '!='} ${right}`,
  among: (code, list) => `${code} in (${list.join(', ')})`,
  ternary: (test, yes, no) => `${yes} if ${test} else ${no}`,
  new: (name) => `${name}()`,
  do: (code) => code,
  const: (name, code) => `${name} = ${code}`,
  let: (name, code) => `${name} = ${code}`,
  return: (code) => `return ${code}`,
  throw: (message) => `raise PermissionError("${message}")`,
  assert: (test) => `assert ${test}, "Not allowed."`,
  log: (message) => `logging.warning("${message}")`,
  if: (test, yes, no) => joined([suite(`if ${test}`, yes), no && suite('else', no)]),
  try: (body, handler, type = 'Exception') =>
    joined([suite('try', body), suite(`except ${type}`, handler)]),
  finally: (body, last) => joined([suite('try', body), suite('finally', last)]),
  switch: (subject, value, matched, otherwise) =>
    suite(`match ${subject}`, [suite(`case ${value}`, matched), suite('case _', otherwise)]),
  function: (name, parameters, body, isAsync) =>
    suite(`${isAsync ? 'async ' : ''}def ${name}(${parameters.join(', ')})`, body),
  method: (name, parameters, body, isAsync) =>
    PYTHON.function(name, ['self', ...parameters], body, isAsync),
};
