// Building the popup's elements. Text only ever goes in as text.

/**
 * @param {string} name
 * @param {object} properties
 * @param {(Node | string)[]} children
 */
export function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * Keeps each row for as long as its key, so that a refresh takes neither the focus nor a click in progress.
 * @template Item
 * @param {HTMLElement} list
 * @param {Map<string, Item>} items
 * @param {(key: string) => HTMLElement} create
 * @param {(row: HTMLElement, item: Item, key: string) => void} update
 */
export function showRows(list, items, create, update) {
  const rows = new Map(Array.from(/** @type {HTMLCollectionOf<HTMLElement>} */ (list.children), (row) => [row.dataset.key ?? "", row]));
  for (const [key, row] of rows) if (!items.has(key)) row.remove();
  for (const [key, item] of items) {
    const row = rows.get(key) ?? list.appendChild(create(key));
    row.dataset.key = key;
    update(row, item, key);
  }
}
