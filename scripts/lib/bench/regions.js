// The regions of a genus of the type strains: the first, which reads them all, and the next.

import { arrive, commandLine, compare, withTab } from "./measure.js";
import { cost, head, row } from "./report.js";

/**
 * In the page: the seconds from following a link until the finding names a genus.
 *
 * @param {[string, string]} link
 * @returns {Promise<number>}
 */
const follow = ([select, genus]) =>
  new Promise((resolve) => {
    const [start, link] = [performance.now(), document.createElement("span")];
    new MutationObserver(() => {
      const finding = document.querySelector('.finding[aria-busy="false"]');
      if (finding?.textContent?.includes(genus)) resolve((performance.now() - start) / 1000);
    }).observe(document.body, { subtree: true, childList: true, attributes: true });
    link.dataset.select = `${select}&species=${genus}`;
    document.body.appendChild(link).click();
  });

/** @param {import("./main.js").Bench} bench */
export async function run(bench) {
  /** @type {(first: string, next?: string) => () => Promise<import("./measure.js").Cost>} */
  const browser = (first, next) => () =>
    withTab(async (page, site, megabytes) => {
      await arrive(bench, page, site);
      /** @type {(genus: string) => Promise<number>} */
      const open = (genus) =>
        page.evaluate(
          follow,
          /** @type {[string, string]} */ (["example=type-strains&view=regions", genus]),
        );
      let seconds = await open(first);
      if (next) seconds = await open(next);
      return { seconds, identities: seconds, megabytes: await megabytes() };
    });
  head("Genus", "Browser, first", "Browser, next", "Command line");
  for (const genus of ["Streptomyces", "Bradyrhizobium"]) {
    const own = () => commandLine(bench, "regions", "--example=type-strains", `--group=${genus}`);
    row(
      genus,
      ...(await compare(bench, [browser(genus), browser("Listeria", genus), own])).map(cost),
    );
  }
}
