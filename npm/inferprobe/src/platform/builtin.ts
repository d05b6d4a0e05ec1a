/** Loads one of Node's modules when it is first needed; a static import would slow every start. */
export const builtin: NodeJS.Process["getBuiltinModule"] = process.getBuiltinModule;
