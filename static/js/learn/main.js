import "./crowd.js";
import { followReading } from "./progress.js";

followReading();
