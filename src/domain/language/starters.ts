export const STARTERS: Readonly<Record<string, string>> = {}
