const KEY = "countersign.return-to";

/** The tab keeps it while the browser is at the provider, so no other site can read it or choose it. */
export const keepReturnPath = (path = "/") => sessionStorage.setItem(KEY, path);

export const keptReturnPath = () => sessionStorage.getItem(KEY) ?? "/";

/** The origin keeps a path that starts with "//" from naming another site. */
export const ownPage = (path: string) => location.origin + (path.startsWith("/") ? path : "/");
