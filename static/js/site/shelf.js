// Where uploads are kept: in this browser's database, or in memory where it has none, as in a sandbox.

/** Sites under different paths of one host keep their uploads apart. */
const NAME = `forestlab ${new URL(".", document.baseURI).pathname}`;
const TABLE = "uploads";

/** @type {Map<string, Upload>} */
const inMemory = new Map();
/** @type {Promise<IDBDatabase | null> | undefined} */
let opening;

const open = () =>
  (opening ??= new Promise((resolve, reject) => {
    const request = indexedDB.open(NAME);
    request.onupgradeneeded = () => request.result.createObjectStore(TABLE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = reject;
  }).catch(() => null));

/** @param {IDBDatabase} database @param {IDBTransactionMode} mode @param {(table: IDBObjectStore) => IDBRequest} use */
const transact = (database, mode, use) =>
  new Promise((resolve, reject) => {
    const transaction = database.transaction(TABLE, mode);
    const request = use(transaction.objectStore(TABLE));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });

/** The uploads that an address names. They are read each time, as another tab may have deleted one. @param {string} url */
export async function uploadsFor(url) {
  /** @type {Map<string, Upload>} */
  const found = new Map();
  for (const id of url.match(/[0-9a-f]{32}/g) ?? []) {
    const database = await open();
    const upload = database
      ? await transact(database, "readonly", (table) => table.get(id))
      : inMemory.get(id);
    if (upload) found.set(id, upload);
  }
  return found;
}

/** Keep what a request added, and drop what it deleted. @param {Map<string, Upload>} before @param {Map<string, Upload>} after */
export async function saveChanges(before, after) {
  for (const id of new Set([...before.keys(), ...after.keys()])) {
    if (before.has(id) && after.has(id)) continue;
    const [upload, database] = [after.get(id), await open()];
    if (database)
      await transact(database, "readwrite", (table) =>
        upload ? table.put(upload, id) : table.delete(id),
      );
    else if (upload) inMemory.set(id, upload);
    else inMemory.delete(id);
  }
}
