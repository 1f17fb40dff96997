/** `address` if it is safe to link to. Any other scheme could run a script or start a program. */
export const webAddress = (address: string | null) =>
  address && /^https?:\/\//i.test(address) && URL.canParse(address) ? address : null;
