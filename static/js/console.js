// Every page works without scripts. These add comfort, driven by the data attributes in docs/dev/console-components.md.
import './age.js';
import './chart.js';
import './copy.js';
import './dialog.js';
import './form-controls.js';
import './form-draft.js';
import './form-script.js';
import './form-total.js';
import './form-validation.js';
import './live.js';
import './menu.js';
import './notice.js';
import './slurm-config.js';
import './snapshot.js';
import './submit-on-change.js';
import './tabs.js';
import './time.js';

import { announceContent } from './dom.js';

announceContent(document.body);
