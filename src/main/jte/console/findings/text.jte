@param String text
${text}
