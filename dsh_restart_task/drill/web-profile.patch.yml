# The PyPI build of DSH 0.2.1-rc.2 needs this overlay to start its web profile. It is no part of the plugin.

# That build keeps the directory picker where the workspace controller cannot import it. `disabled` is
# evaluated ahead of the import, which makes it the place to teach Node where the package is.
- id: workspace-controller
  disabled: !!js >-
    void process.getBuiltinModule('node:module').registerHooks({
      resolve(specifier, context, nextResolve) {
        const neighbour = 'file:///snapshot/node/node_modules/@deepseek-ai/dsh/node_modules/'
          + '@deepseek-ai/dsh-host-directory-picker-browse/lib/index.js';
        const isPicker = specifier === '@deepseek-ai/dsh-host-directory-picker';
        return nextResolve(specifier, isPicker ? { ...context, parentURL: neighbour } : context);
      },
    }) ?? false

# Its engine is a separate download.
- id: office-to-pdf
  disabled: true
