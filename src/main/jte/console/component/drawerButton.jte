@param String url
@param String label
@param String style = ""
@param String describedAs = null
<button type="button" class="button ${style}" hx-get="${url}" hx-target="#drawer" aria-haspopup="dialog" aria-label="${describedAs}">${label}</button>
