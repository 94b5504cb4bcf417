// The address holds all that picks what is shown: #view/id?filter=value. A place is that, parsed.

export const queryString = (query) => String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));

export function href({ view, id = "", query = {} }) {
  const search = queryString(query);
  return `#${view}${id && `/${encodeURIComponent(id).replaceAll("%2F", "/")}`}${search && `?${search}`}`;
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function here() {
  const [, view, id, search] = location.hash.match(/^#?([^/?]*)\/?([^?]*)\??(.*)/);
  return { view: view || "journal", id: decoded(id), query: Object.fromEntries(new URLSearchParams(search)) };
}

// amend changes the query in place, so that typing leaves no trail in the history.
export function amend(changes) {
  const place = here();
  location.replace(href({ ...place, query: { ...place.query, ...changes } }));
}
