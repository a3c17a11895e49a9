// What the browser keeps that is too large for storage.js. Each call rejects if the browser withholds that.

const name = "hindsight";
const things = "things";

/** @template T @param {IDBTransactionMode} mode @param {(store: IDBObjectStore) => IDBRequest<T>} act @returns {Promise<T>} */
function transact(mode, act) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(name, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(things);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(things, mode, { durability: "strict" });
      const request = act(transaction.objectStore(things));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

export const attic = {
  /** @param {string} key @param {unknown} value */
  put: (key, value) => transact("readwrite", (store) => store.put(value, key)),
  /** @param {string} key */
  remove: (key) => transact("readwrite", (store) => store.delete(key)),
  /** The values whose keys begin so. @param {string} start */
  list: (start) => transact("readonly", (store) => store.getAll(IDBKeyRange.bound(start, `${start}\uffff`))),
};
