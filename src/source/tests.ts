import { posix } from 'node:path';
import { memoize } from '../util/memoize.js';
import { isPackageRoot } from './packages.js';
import type { FolderEntry, Storage } from './storage.js';

/** No source is called this: test runners reserve the names. */
const RESERVED = /^__(tests?|mocks|fixtures|snapshots)__$/i;
const TEST_FOLDER = /^(tests?|e2e)$/i;
const DATA_FOLDER = /^(fixtures|testdata)$/i;
const TEST_FILE =
  /^(.*)\.(?:test|spec|test-d)\.[cm]?[jt]sx?$|^(?:test_(.*)|(.*)_test|conftest)\.py$/i;
const CODE_FILE = /^(?!__init__\.py$).*\.(?:py|[cm]?[jt]sx?)$/i;

const SCRIPT_RUNNER =
  /\b(?:from|import|require\()\s*['"](?:vitest|@jest|mocha|chai|ava|tap|uvu|node:test|bun:test|@playwright\/test|@testing-library|tsd)['"/]/;
const SCRIPT_TEST =
  /^[ \t]*(?:(?:describe|suite|it|test|Deno\.test)(?:[A-Z]\w*)?(?:\.\w+)*\(\s*(['"`]).*\1,\s*(?:async\b|function\b|[({])|(?:describe|it|test)\.each\b|expect(?:TypeOf)?[(<])/m;
const PYTHON_RUNNER =
  /^[ \t]*(?:import|from)[ \t]+(?:pytest|hypothesis|django\.test\b|unittest(?!\.mock| import mock\b))/m;
const PYTHON_TEST =
  /^(?:[ \t]*@(?<decorator>[\w.]+).*\r?\n)?[ \t]*(?:async )?def (?<name>test\w*)\(/gm;

/** Whether code defines tests or imports a test runner. */
function holdsTests(path: string, text: string): boolean {
  if (!/\.py$/i.test(path)) return SCRIPT_RUNNER.test(text) || SCRIPT_TEST.test(text);
  if (PYTHON_RUNNER.test(text)) return true;
  // A function that is decorated or handed to something, as the tool `test_drive` would be, is no test.
  return [...text.matchAll(PYTHON_TEST)].some(
    ({ groups: { decorator = 'patch', name = '' } = {} }) => {
      const isHandedOn = new RegExp(String.raw`[[(,=]\s*${name}\s*[\]),]`).test(text);
      return decorator.includes('patch') && !isHandedOn;
    },
  );
}

/** Tells tests from source that only has a name like theirs. */
export class TestFinder {
  constructor(
    private readonly storage: Storage,
    private readonly isSkipped: (path: string, isFolder: boolean) => boolean,
  ) {}

  isTestFile(path: string): boolean {
    return TEST_FILE.test(posix.basename(path)) && this.#holdsTests(path);
  }

  /** Whether all that is in a folder is tests, with their helpers and data. */
  readonly isSuite = memoize((folder: string): boolean => {
    const { dir, base } = posix.parse(folder);
    if (RESERVED.test(base)) return true;
    if (DATA_FOLDER.test(base) && this.#servesTests(dir, base)) return true;
    if (!TEST_FOLDER.test(base) && !DATA_FOLDER.test(base)) return false;
    // Deeper in a package the name may be a route's or a feature's, so one test is not enough.
    const isAtRoot = isPackageRoot(this.storage, dir);
    let lead = 0;
    for (const isTest of this.#codeIn(folder)) {
      if (isTest && isAtRoot) return true;
      lead += isTest ? 1 : -1;
    }
    return lead > 0;
  });

  #servesTests(parent: string, data: string): boolean {
    return this.#list(parent).some(({ name, isFolder }) => {
      const path = posix.join(parent, name);
      if (!isFolder) return this.isTestFile(path) && this.#textOf(path).includes(data);
      return TEST_FOLDER.test(name) && isPackageRoot(this.storage, parent) && this.isSuite(path);
    });
  }

  /** For each file of code below a folder, whether it is a test. One that lies beside what it tests shows nothing of the folder. */
  *#codeIn(top: string): Generator<boolean> {
    const folders = [top];
    for (const folder of folders) {
      const entries = this.#list(folder);
      const stems = new Set(
        entries.map(({ name, isFolder }) => !isFolder && posix.parse(name).name),
      );
      for (const { name, isFolder } of entries) {
        const path = `${folder}/${name}`;
        if (!(isFolder || CODE_FILE.test(name)) || this.isSkipped(path, isFolder)) continue;
        const [, ...tested] = TEST_FILE.exec(name) ?? [];
        if (isFolder) folders.push(path);
        else if (!stems.has(tested.join(''))) yield this.#holdsTests(path);
      }
    }
  }

  #holdsTests(path: string): boolean {
    return holdsTests(path, this.#textOf(path));
  }

  #list(folder: string): readonly FolderEntry[] {
    return this.storage.list(folder)?.filter(({ leadsOut }) => !leadsOut) ?? [];
  }

  #textOf(path: string): string {
    return this.storage.read(path).text ?? '';
  }
}
