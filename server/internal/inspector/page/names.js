// The parts of a resource's name.

const after = (name, collections) => name.match(new RegExp(`(?:^|/)(?:${collections})/([^/]+)`))?.[1];

export const projectOf = (name) => after(name, "projects");

export const locationOf = (name) => after(name, "regions|locations|zones");

// ownPart is a name without its project and location.
export const ownPart = (name) => name.replace(/^.*?projects\/[^/]+\/(?:(?:regions|locations|zones)\/[^/]+\/|global\/)?/, "");

export const withoutCollections = (name) => ownPart(name).replace(/[^/]+\/([^/]+)/g, "$1").replaceAll("/", " › ");

export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
