import type { TraceEvent } from './events.ts';
import { addTraffic, type Traffic } from './hosts.ts';
import type { SessionView } from './session-view.ts';

export function projectNetwork(view: SessionView, { type, data }: TraceEvent): void {
  const { network } = view;
  const count = (steps: number[], traffic: Traffic) => {
    view.network = { ...network, traffic: addTraffic(network.traffic, traffic) };
    for (const step of steps.flatMap((n) => view.steps[n - 1] ?? [])) {
      view.steps[step.n - 1] = {
        ...step,
        outcome: { ...step.outcome, network: addTraffic(step.outcome.network, traffic) },
      };
    }
  };
  switch (type) {
    case 'network.configured':
      view.network = { ...network, mode: data.mode, hosts: data.hosts };
      break;
    case 'network.asked':
      view.network = { ...network, requests: [...network.requests, data] };
      break;
    case 'network.decided':
      view.network = { ...network, requests: network.requests.filter(({ id }) => id !== data.id) };
      break;
    case 'network.connected': {
      const { steps, host, port, allowed, error, addresses } = data;
      const address = allowed ? undefined : addresses[0];
      count(steps, { host, port, allowed, error, address, connections: 1, sent: 0, received: 0 });
      break;
    }
    case 'network.used': {
      const { steps, ...used } = data;
      count(steps, { ...used, allowed: true, error: null, connections: 0 });
      break;
    }
    case 'ports.changed':
      view.network = {
        ...network,
        ports: data.ports.map(
          (port) => network.ports.find((old) => old.port === port) ?? { port, url: null },
        ),
      };
      break;
    case 'preview.opened':
      view.network = { ...network, ports: network.ports.map((old) => (old.port === data.port ? data : old)) };
      break;
    case 'turn.finished':
      view.network = { ...network, requests: [], ports: data.status === 'interrupted' ? [] : network.ports };
      break;
    case 'sandbox.started':
      view.network = { ...network, ports: [] };
      break;
    default:
  }
}
