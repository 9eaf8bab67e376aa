export function saveUrl(url: string, fileName: string): void {
  Object.assign(document.createElement('a'), { href: url, download: fileName }).click();
}

export function saveBlob(blob: Blob, fileName: string): void {
  const url = URL.createObjectURL(blob);
  saveUrl(url, fileName);
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
