import { createRoot } from 'react-dom/client';
import { connect } from './api/connection.ts';
import { App } from './app.tsx';
import './styles.css';

connect();
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
