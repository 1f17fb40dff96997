export const linkToRead = (doc: string) => (doc ? `/policy?${new URLSearchParams({ doc })}` : "/policy");

export const linkToEdit = (source: string) => `/policy/article?${new URLSearchParams({ source })}`;

export const isFromHelpCentre = (source: string) => source.startsWith("docs/@");
