import { startLab } from "./pieces/index.js";

startLab();
