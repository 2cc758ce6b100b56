import { once } from 'node:events';
import { createServer } from 'node:http';
import { z } from 'zod';

/** An engine with no image, whose build says one line and fails when told to. The real one keeps its image. */
export async function startBuildingEngine() {
  const failure = Promise.withResolvers<string>();
  const server = createServer((request, response) => {
    request.resume();
    const path = request.url ?? '';
    response.statusCode = path.includes('/images/') ? 404 : 200;
    response.setHeader('content-type', 'application/json');
    if (!path.includes('/build')) {
      response.end(path.includes('/networks') ? '[]' : '{"Version":"28.0.0"}');
      return;
    }
    response.write(`${JSON.stringify({ stream: '\x1b[91mStep 2/5 : RUN apt-get update\n' })}\n`);
    void failure.promise.then((error) => response.end(`${JSON.stringify({ error })}\n`));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = z.object({ port: z.number() }).parse(server.address());
  return {
    env: { DOCKER_HOST: `tcp://127.0.0.1:${port}` },
    fail: failure.resolve,
    close: () => server.close().closeAllConnections(),
  };
}
