const escapeHtml = (text: string): string => text.replace(/[<>&"]/g, (char) => `&#${char.charCodeAt(0)};`);

const ICON = encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" fill="#1c2130"/>' +
    '<path d="M6 4 4 12M9 4l-2 8M12 4l-2 8" stroke="#fff" stroke-width="1.5" stroke-linecap="round"/></svg>',
);

/** Nothing in a note can make the page load anything, from anywhere. */
export const BASE_POLICY = "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'";

/** The frame of the page and of a report. `head` and `body` are HTML. */
export function htmlDocument(title: string, head: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="zebra notebook">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${escapeHtml(title)}</title>
<link rel="icon" href="data:image/svg+xml,${ICON}">
${head}
</head>
<body>
<div id="root"></div>
<noscript>This page needs JavaScript.</noscript>
${body}
</body>
</html>
`;
}

export const isOurHtml = (text: string): boolean => text.includes('<meta name="generator" content="zebra notebook">');
