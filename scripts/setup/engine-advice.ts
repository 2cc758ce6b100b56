import { findProgram } from '../support/programs.ts';

const INSTALL_BY_MANAGER = {
  'apt-get': 'sudo apt-get install -y docker.io',
  dnf: 'sudo dnf install -y moby-engine',
  pacman: 'sudo pacman -S docker',
  zypper: 'sudo zypper install -y docker',
};
const START_AND_JOIN =
  'sudo systemctl enable --now docker && sudo usermod -aG docker "$USER" && newgrp docker';

/** The command that gives this user a working engine. */
export function engineAdvice(): string {
  const installed = findProgram('docker') !== undefined;
  if (process.platform === 'darwin') {
    return installed ? 'open -a Docker' : 'brew install --cask docker-desktop && open -a Docker';
  }
  if (process.platform === 'win32') {
    return installed ? 'docker desktop start' : 'winget install Docker.DockerDesktop';
  }
  const install = Object.entries(INSTALL_BY_MANAGER).find(([manager]) => findProgram(manager))?.[1];
  return install && !findProgram('dockerd') ? `${install} && ${START_AND_JOIN}` : START_AND_JOIN;
}
