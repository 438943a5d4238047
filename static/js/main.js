import { startLab } from "./panels/index.js";

startLab();
