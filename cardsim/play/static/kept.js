// What the browser keeps through a reload. The table's address sets it apart from another table's.

function shelf(name) {
  const spare = new Map(); // for a browser that allows no storage, or has no room
  return {
    get(key) {
      if (spare.has(key)) return spare.get(key);
      try {
        return JSON.parse(window[name].getItem(location.pathname + key));
      } catch {
        return null;
      }
    },
    /** Null forgets it. */
    set(key, value) {
      try {
        if (value === null) window[name].removeItem(location.pathname + key);
        else window[name].setItem(location.pathname + key, JSON.stringify(value));
        spare.delete(key);
      } catch {
        spare.set(key, value);
      }
    },
  };
}

/** Typed text that the table has not yet taken. It outlasts a closed tab. */
export const drafts = shelf("localStorage");
export const thisTab = shelf("sessionStorage");
