export { activityIn } from './turns.js';
