import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { antecede, folderWith, HOME } from '../support/cli.js';
import { longWorkflow, withStrayNodes } from '../support/policies.js';

const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
  .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
  .find((path) => existsSync(path));

const STOREFRONT = join(HOME, 'fixtures/storefront');

describe.skipIf(!executablePath && !process.env.CI)(
  'the HTML report (needs Chromium on PATH)',
  () => {
    let browser: Browser;

    beforeAll(async () => {
      if (!executablePath) throw new Error('Chromium is not on PATH.');
      browser = await chromium.launch({
        executablePath,
        args: ['--disable-gpu', '--disable-quic'],
      });
    });
    afterAll(() => browser?.close());

    /** Opens a project's report. An error or a request from the page fails the test. */
    async function open(project: string, colorScheme: 'light' | 'dark' = 'light') {
      const file = join(folderWith({}), 'report.html');
      antecede(project, ['check', '--format', 'html', '--output', file]);
      const page = await browser.newPage({ colorScheme, viewport: { width: 1280, height: 760 } });
      const url = pathToFileURL(file).href;
      const faults = [];
      page.on('pageerror', (error) => faults.push(error.message));
      page.on('console', (message) => faults.push(message.text()));
      page.on('request', (request) => request.url() === url || faults.push(request.url()));
      onTestFinished(async () => {
        await page.close();
        expect(faults).toEqual([]);
      });
      await page.goto(url);
      return page;
    }

    const expectLit = (page) =>
      expect.poll(() => page.locator('.vertex.lit .name').allTextContents(), { timeout: 30_000 });

    test('lights up the chosen run and shows its source lines, by keyboard alone', async () => {
      const page = await open(STOREFRONT);
      await page.keyboard.press('Tab');
      await page.keyboard.press('Enter');
      await expectLit(page).toEqual(['triage', 'billing', 'issue_refund']);
      expect(await page.locator('.edge.lit').count()).toBe(2);
      expect(await page.locator('details[open] mark').first().innerText()).toBe('issue_refund');

      await page.keyboard.press('Tab');
      await page.keyboard.press('Enter');
      expect(await page.locator('.current .name').textContent()).toBe('triage');

      await page.keyboard.press('Escape');
      await expectLit(page).toEqual([]);
    });

    test('moves through findings and obligations with the arrow keys', async () => {
      const page = await open(STOREFRONT);
      await page.locator('#findings summary').last().focus();
      await page.keyboard.press('ArrowDown');
      expect(await page.locator(':focus').innerText()).toContain(
        'issue_refund requires return_received',
      );
      expect(await page.locator('#obligations').innerText()).toContain(
        "proved on the policy's word",
      );
    });

    test('marks high-impact tools and gates', async () => {
      const page = await open(STOREFRONT);
      const names = (selector) => page.locator(`${selector} .name`).allTextContents();
      expect(await names('.vertex.impact')).toEqual(['pay', 'issue_refund', 'cancel_order']);
      expect(await names('.vertex.guarded')).toEqual(['review', 'cancel_order']);
    });

    test.each([
      ['light', 'rgb(255, 255, 255)'],
      ['dark', 'rgb(13, 17, 23)'],
    ] as const)('follows a %s colour scheme', async (scheme, background) => {
      const page = await open(STOREFRONT, scheme);
      expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe(
        background,
      );
    });

    test.each([300, 1500])(
      'lays out %i nodes apart, and brings the offending call into view',
      async (count) => {
        const page = await open(folderWith({ 'antecede.yaml': longWorkflow(count) }));
        await page.locator('summary').first().click();
        await page.locator('.current').waitFor();
        const boxes = await page.$$eval('.vertex rect', (all) =>
          all.map((box) => box.getBoundingClientRect().toJSON()),
        );
        const overlap = (a, b) =>
          a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        expect(boxes).toHaveLength(count + 3);
        expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
        expect(await page.locator('.current .name').textContent()).toBe(`n${count - 1}`);
        const { y } = await page.locator('.current').boundingBox();
        expect(y > 0 && y < 760).toBe(true);
      },
    );

    test('zooms', async () => {
      const page = await open(STOREFRONT);
      const width = async () => (await page.locator('#graph svg').first().boundingBox()).width;
      const before = await width();
      await page.keyboard.press('+');
      expect(await width()).toBeGreaterThan(before);
      await page.getByRole('button', { name: 'Fit' }).click();
      expect(await width()).toBe(before);
    });

    test('shows markup in a name as text', async () => {
      const name = '</script><img src=x>"\'&amp;';
      const page = await open(folderWith({ 'antecede.yaml': withStrayNodes(name) }));
      await page.locator('summary').first().click();
      await expectLit(page).toEqual([name]);
      expect(await page.locator('img').count()).toBe(0);
    });
  },
);
