// Sends forms and uploads, and shows why a request failed. The page stays as it is after a failure, so no input is lost.

const csrfToken = document.querySelector('meta[name=csrf-token]');

function clearErrors(form) {
  form?.querySelectorAll('.request-error').forEach((error) => error.remove());
  form?.querySelectorAll('[aria-invalid]').forEach((input) => {
    input.ariaInvalid = null;
    input.setAttribute('aria-describedby', input.dataset.describedBy);
  });
}

function create(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Returns the server's message, or one that says why there is none. */
function errorOf(xhr) {
  const own = (...content) => create('p', { className: 'request-error' }, ...content);
  if (xhr.status === 0) return own('Merlon cannot be reached. Check your connection, and try again. What you typed is kept.');
  if (xhr.status === 401) {
    const signIn = create('a', { href: '/app/sign-in', target: '_blank' }, 'Sign in again in a new tab');
    return own('Your session has ended. ', signIn, ', and then try again here. What you typed is kept.');
  }
  return new DOMParser().parseFromString(xhr.responseText, 'text/html').querySelector('.request-error')
    ?? own(`The server answered with the status ${xhr.status}. Try again in a moment. What you typed is kept.`);
}

/** The API may name a field by its path, as in "oidc.issuer" or "teamIds[0]". */
function fieldNamed(form, name) {
  const plain = name.replace(/\[\d+]/g, '');
  return [name, plain, plain.split('.').pop()]
    .map((each) => [...form.elements].find((input) => each && input.name === each && input.closest('.field')?.checkVisibility()))
    .find(Boolean);
}

function showBesideField(error, input) {
  const field = input.closest('.field');
  const name = error.dataset.field;
  const label = field.querySelector('legend, label:not(.choice, .drop-zone)')?.textContent.replace(/\(.*\)/, '').trim();
  if (label && error.textContent.toLowerCase().startsWith(`${name.toLowerCase()} `)) {
    error.textContent = label + error.textContent.slice(name.length);
  }
  error.id = `${input.id || input.name}-error`;
  error.classList.add('field-error');
  field.append(error);
  input.dataset.describedBy = input.getAttribute('aria-describedby') ?? '';
  input.setAttribute('aria-describedby', error.id);
  input.ariaInvalid = 'true';
  input.focus();
}

function showFailure(source, xhr) {
  const error = errorOf(xhr);
  const form = source.closest('form:not(.post-button)') ?? source.closest('dialog')?.lastElementChild;
  const input = form?.elements && fieldNamed(form, error.dataset.field ?? '');
  clearErrors(form);
  error.role = 'alert';
  if (error.dataset.version) form.elements._version.value = error.dataset.version;
  if (input) {
    showBesideField(error, input);
  } else if (form && !form.closest('.sidebar')) {
    error.classList.add('alert', 'danger');
    form.insertBefore(error, form.querySelector(':scope > .form-actions'));
    error.scrollIntoView({ block: 'nearest' });
  } else {
    const dismiss = create('button', { type: 'button', className: 'icon-button', ariaLabel: 'Dismiss' }, '×');
    dismiss.dataset.dismiss = '';
    document.querySelector('.toast.danger')?.remove();
    document.getElementById('toasts').append(create('div', { className: 'toast danger' }, error, dismiss));
  }
}

/** After a sign-in in another tab, the server rejects the old token and sends the new one. The form then goes once more. */
function handleFailure(source, xhr) {
  const newToken = xhr.getResponseHeader('X-CSRF-TOKEN');
  if (newToken && source.matches('form, button') && !source.dataset.isRetry) {
    csrfToken.content = newToken;
    source.dataset.isRetry = 'true';
    setTimeout(() => (source.matches('form') ? source.requestSubmit(submitters.get(source)) : source.click()));
  } else {
    delete source.dataset.isRetry;
    showFailure(source, xhr);
  }
}

/** The button with which each form was last sent. */
const submitters = new WeakMap();
document.addEventListener('submit', (event) => submitters.set(event.target, event.submitter), true);

document.addEventListener('htmx:configRequest', ({ detail }) => {
  detail.headers['X-CSRF-TOKEN'] = csrfToken.content;
});

document.addEventListener('htmx:afterRequest', ({ detail: { elt, xhr } }) => {
  if (xhr.status >= 400) {
    handleFailure(elt, xhr);
  } else if (xhr.status !== 0) {
    if (elt.matches('form')) clearErrors(elt);
    delete elt.dataset.isRetry;
  }
});

document.addEventListener('htmx:sendError', ({ detail: { elt, xhr } }) => showFailure(elt, xhr));

// The message about an action on findings. A page that can refresh itself better than this cancels the event.
document.addEventListener('htmx:load', ({ target: toast }) => {
  if (!toast.matches('.toast[data-outcome]')) return;
  if (toast.dataset.outcome === 'ended' && document.dispatchEvent(new Event('merlon:changed', { cancelable: true }))) {
    htmx.ajax('GET', location.pathname + location.search, { target: '#content', select: '#content', swap: 'outerHTML' }).catch(() => {});
  }
});

// A new action's message takes the place of the earlier ones, so that Undo means the last action.
document.addEventListener('htmx:beforeSwap', ({ detail }) => {
  if (detail.target.id !== 'toasts' || !detail.shouldSwap) return;
  document.querySelectorAll('.toast:not([data-outcome=running])').forEach((earlier) => earlier.remove());
  document.getElementById('drawer').close();
});

// Uploads. htmx would wrap the file in a multipart body, and imports take it as it is.

document.addEventListener('submit', (event) => {
  const form = event.target;
  if (!form.matches('[data-upload]')) return;
  event.preventDefault();
  if (form.classList.contains('htmx-request')) return;

  const url = new URL(form.getAttribute('action'), location.href);
  for (const [name, value] of new FormData(form)) {
    if (typeof value === 'string' && value) url.searchParams.append(name, value);
  }
  const progress = form.querySelector('progress');
  const xhr = new XMLHttpRequest();
  xhr.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
  xhr.onloadend = () => {
    progress.hidden = true;
    form.classList.remove('htmx-request');
    const next = xhr.getResponseHeader('HX-Redirect');
    if (next) location.assign(next);
    else if (xhr.status === 200) htmx.swap(form, xhr.responseText, { swapStyle: 'outerHTML' });
    else handleFailure(form, xhr);
  };
  xhr.open('POST', url);
  xhr.setRequestHeader('HX-Request', 'true');
  xhr.setRequestHeader('X-CSRF-TOKEN', csrfToken.content);
  xhr.setRequestHeader('Content-Type', 'application/octet-stream');
  clearErrors(form);
  form.classList.add('htmx-request');
  progress.hidden = false;
  xhr.send(form.elements.file.files[0]);
});

document.addEventListener('change', ({ target }) => {
  const zone = target.closest('.drop-zone');
  if (zone) zone.querySelector('[data-file-name]').textContent = target.files[0]?.name ?? 'Drop it here, or choose a file';
});

for (const type of ['dragenter', 'dragleave', 'drop']) {
  document.addEventListener(type, ({ target }) => target.closest?.('.drop-zone')?.classList.toggle('dragged-over', type === 'dragenter'));
}
