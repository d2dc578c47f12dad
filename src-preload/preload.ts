import { contextBridge, ipcRenderer } from 'electron';
import { type Bridge, CALL_CHANNEL, EVENT_CHANNEL } from './bridge.ts';

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke(CALL_CHANNEL, name, input),
  on(name, listener) {
    const channel = `${EVENT_CHANNEL}:${name}`;
    const pass = (_sender: unknown, event: never): void => listener(event);
    ipcRenderer.on(channel, pass as never);
    return () => void ipcRenderer.off(channel, pass as never);
  },
};

contextBridge.exposeInMainWorld('belfry', bridge);
