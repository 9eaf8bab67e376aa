import { readdirSync, readFileSync } from 'node:fs';
import MarkdownIt from 'markdown-it';

const markdown = new MarkdownIt({ html: true });

export const PAGES = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

const tokensOf = (page) => markdown.parse(readFileSync(page, 'utf8'), {});

/** The code blocks that are not marked as needing something that a test lacks. */
export function blocksOf(page) {
  return tokensOf(page).flatMap(({ type, info, content, map }, i, tokens) => {
    if (type !== 'fence' || tokens[i - 1]?.content.startsWith('<!-- not run: ')) return [];
    const file = /^(?:--|\/\/|#) ([\w-]+\.\w+)\n/.exec(content)?.[1];
    return [{ place: `${page}:${map[0] + 1}`, language: info, code: content, file }];
  });
}

export const linksOf = (page) =>
  tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .map((token) => token.attrGet('href') ?? token.attrGet('src'))
    .filter((link) => link && !link.includes('://'));

/** As GitHub makes them. */
export const anchorsOf = (page) =>
  tokensOf(page)
    .filter((_, i, tokens) => tokens[i - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
