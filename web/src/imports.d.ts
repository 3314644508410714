declare module "*.md?guide" {
  const sections: import("./help/sections").Section[];
  export default sections;
}
