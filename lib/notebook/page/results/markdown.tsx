import markdownIt from 'markdown-it';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { applyEdits } from '../../../pig/syntax/script-text.ts';
import { fillForms } from '../../note/fill.ts';
import type { Note, Paragraph } from '../../note/note.ts';

// With `html` off, tags are shown as text, and the library refuses javascript: and similar links.
const markdown = markdownIt({ html: false, linkify: true });
const { escapeHtml } = markdown.utils;
const { rules } = markdown.renderer;
const drawImage = rules.image;
const NEW_TAB = 'target="_blank" rel="noreferrer"';

// A link within the page would keep the token, and could lead to any view.
const anchor = (href: string): string =>
  /^(https?:\/\/|mailto:)/i.test(href) ? `<a href="${escapeHtml(href)}" ${NEW_TAB}>` : '<a>';

rules.link_open = (tokens, i): string => anchor(String(tokens[i].attrGet('href')));

// Opening a note must tell nobody, so a picture from elsewhere becomes a link.
rules.image = (tokens, i, ...rest): string => {
  const source = String(tokens[i].attrGet('src'));
  if (source.startsWith('data:') && drawImage) return drawImage(tokens, i, ...rest);
  return `${anchor(source)}${escapeHtml(tokens[i].content || source)}</a>`;
};

export function Markdown({ paragraph, note }: { paragraph: Paragraph; note: Note }): VNode {
  const { text, edits } = fillForms(paragraph, note);
  const source = applyEdits(text, edits);
  const html = useMemo(() => markdown.render(source), [source]);
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}
