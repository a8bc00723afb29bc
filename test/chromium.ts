// Opens pages in Chromium for the tests that need a browser.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';

export const onPath = (...names) =>
  names
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

/** A page that fails its test on any error, dialog, or request that does not start with `home`. */
export async function visit({ skip }, address, options, home = address) {
  const executablePath =
    process.env.MATHLENS_CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome');
  if (!executablePath) skip('Chromium is not on the PATH, and MATHLENS_CHROMIUM is not set.');
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage(options);
  const faults = [];
  page.on('console', (message) => faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('dialog', (dialog) => (faults.push('A dialog opened.'), dialog.dismiss()));
  page.on('request', (request) => {
    if (![home, 'data:'].some((start) => request.url().startsWith(start)))
      faults.push(request.url());
  });
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  await page.goto(address);
  return page;
}

export const phone = { viewport: { width: 360, height: 740 } };
export const widthOf = (page) => page.locator('html').evaluate((root) => root.scrollWidth);
