import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './styles/tokens.css';
import './styles/base.css';
import './data/zod-without-eval.ts';
import { createRoot } from 'react-dom/client';
import { nameCutText } from './parts/name-cut-text.ts';
import { App } from './shell/app.tsx';
import { followDesktop } from './shell/follow-desktop.ts';

document.addEventListener('mouseover', nameCutText);
await followDesktop();
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
