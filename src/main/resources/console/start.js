// Sends a report as soon as it is dropped or chosen. The button stays for another try after an error.

const form = document.querySelector('#report form');

form.elements.file.addEventListener('change', ({ target }) => {
  if (!target.files.length) return;
  form.elements.fileName.value = target.files[0].name;
  form.requestSubmit();
});

// A file that misses the drop zone would replace the page.
for (const type of ['dragover', 'drop']) {
  document.addEventListener(type, (event) => {
    if (event.target === form.elements.file || !event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    if (type === 'drop') {
      form.elements.file.files = event.dataTransfer.files;
      form.elements.file.dispatchEvent(new Event('change', { bubbles: true }));
    }
  });
}
