// What games/web/views.py puts before the service worker's code.
declare const RELEASE: { root: string; files: string[]; screens: string[]; name: string };
