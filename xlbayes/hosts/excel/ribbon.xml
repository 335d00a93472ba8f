<customUI xmlns="http://schemas.microsoft.com/office/2006/01/customui">
  <ribbon>
    <tabs>
      <tab id="xlbayesTab" label="xlbayes">
        <group id="xlbayesGroup" label="App">
          <button id="xlbayesOpen" label="Open xlbayes" size="large"
                  imageMso="ChartTypeXYScatterInsertGallery" onAction="XlbayesOpenApp"
                  screentip="Open xlbayes in your browser"
                  supertip="Make a lesson, run a class or analyse data."/>
        </group>
      </tab>
    </tabs>
  </ribbon>
</customUI>
